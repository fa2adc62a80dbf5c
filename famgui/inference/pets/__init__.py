"""Which animals are one pet. It shares no evidence with the inference of people."""
