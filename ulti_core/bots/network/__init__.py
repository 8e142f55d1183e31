"""Small networks, each with one hidden layer over a few categorical features. All weights are rows of one table."""
