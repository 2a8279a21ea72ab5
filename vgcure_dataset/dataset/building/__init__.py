"""Running a recipe: draw the pictures in parallel, write each config, and commit the folder."""
