"""Input just past and far past each limit that the docs state, under a cap on memory."""
