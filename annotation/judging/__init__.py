"""Django app: studies, their items, blind answers and the settling of disputes."""
