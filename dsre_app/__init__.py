"""The site: settings, addresses, accounts, workers and the command line."""
