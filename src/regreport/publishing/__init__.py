"""From a study to files on disk: which files, their contents, and writing them all or none."""
