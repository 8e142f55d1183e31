-- All that a study's `where` and `by` can see. `schemas.KNOWN` lists it.
    seat, nullif(bidder, {NONE}) AS declarer,
    nullif((seat - nullif(bidder, {NONE}) + 3) % 3, 0)::TINYINT AS defender,
    contract, value, bids, had_talon, doubled, suit_name(suit) AS trump, hand_cards(cards) AS hand,
    count_trumps(cards, suit) AS trumps, count_top_trumps(cards, suit) AS top_trumps, holds_seven(cards, suit) AS seven,
{holdings},
{plain_features},
    count_side_aces(cards, suit)::TINYINT AS side_aces, count_gaps(cards) AS gaps,
    (plays // 3 + 1)::TINYINT AS trick, card_name(led) AS lead_card,
    CASE WHEN led = {NONE} THEN NULL WHEN suit_of(led) = suit THEN 'trump'
        WHEN rank_of(led) = {Rank.ACE} THEN 'side ace' ELSE 'side' END AS lead
