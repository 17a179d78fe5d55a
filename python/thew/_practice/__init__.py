"""`thew.practise`."""
