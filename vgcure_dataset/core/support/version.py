"""The release's number, which the wheel, ``vgcure --version``, logs and results all take from here."""

__version__ = "2.0.0"
