SELECT DISTINCT rules, code, contract, rank, value, hearts, no_trump FROM {ladders}
