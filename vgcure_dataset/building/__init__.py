"""Running a recipe: draw in parallel, spool to disk, write each config, commit the folder."""
