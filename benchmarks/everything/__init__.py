"""Every page, API list and command, timed on one project of NYT10's size."""
