"""`Cards`, from the file to typed columns: `files`, then `sheet`, then `columns`, and `cards` on top."""
