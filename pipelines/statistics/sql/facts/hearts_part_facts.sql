SELECT * FROM {part_facts} JOIN (SELECT rules, contract, hearts FROM {rungs}) USING (rules, contract)
