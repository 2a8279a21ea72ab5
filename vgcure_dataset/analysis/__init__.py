"""From saved replies to numbers and pages: ``runs`` reads them, ``results`` measures, and ``report`` shows."""
