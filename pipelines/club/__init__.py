"""A club's books: evenings and their versions, twins, questions, and tonight's score."""
