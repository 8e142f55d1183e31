-- A row as evenings are compared: the fields of `evenings.Row`.
    revision, deal_id, line, record_id AS number, evidence, written_at[:10] AS date,
    [player_0, player_1, player_2] AS players, coalesce(written[1:3], [score_0, score_1, score_2]) AS written,
    [score_0, score_1, score_2] AS scores, of_seat(declarer, player_0, player_1, player_2) AS declarer, contract,
    hash(rules, made_parts, strlen(kontras), ending, hand_game, board) AS terms,
    hash(cells, raw, written_at, record_id, match, player_0, player_1, player_2, dealer, message) AS spelling, raw
