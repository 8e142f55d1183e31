"""The studies on the pages: their answers in words and charts, and the making of new ones."""
