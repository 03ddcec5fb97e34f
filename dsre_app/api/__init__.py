"""The REST API. Its views only read requests and shape responses: the services hold the rules."""
