"""One module for each subject, with the shapes that it reads and answers with."""
