-- No lambdas here or in a view: DuckDB 1.x clients could not read them.

-- 95% intervals: Wilson's for a rate, Student's for a mean.
CREATE OR REPLACE MACRO wilson_edge(hits, n, z) AS
    (hits + z * z / 2 + z * sqrt(hits * (1 - hits / nullif(n, 0)) + z * z / 4)) / (n + z * z);
CREATE OR REPLACE MACRO wilson_low(hits, n) AS
    CASE WHEN n > 0 THEN greatest(0, wilson_edge(hits::DOUBLE, n, -1.959963984540054::DOUBLE)) END;
CREATE OR REPLACE MACRO wilson_high(hits, n) AS
    CASE WHEN n > 0 THEN least(1, wilson_edge(hits::DOUBLE, n, 1.959963984540054::DOUBLE)) END;

-- Tabled up to ten degrees of freedom; beyond, the Cornish-Fisher series is good to five places.
CREATE OR REPLACE MACRO student_t(df) AS CASE
    WHEN df > 10 THEN 1.959963985 + (2.372271230 + (2.822498616 + (2.555849680 + 1.589534053 / df) / df) / df) / df
    WHEN df > 0 THEN [12.706205, 4.302653, 3.182446, 2.776445, 2.570582,
                      2.446912, 2.364624, 2.306004, 2.262157, 2.228139][df::BIGINT]
END;
CREATE OR REPLACE MACRO margin_of_mean(total, squares, n) AS
    student_t(n - 1) * sqrt(greatest(0, squares - total::DOUBLE * total / n) / (n - 1) / n);
CREATE OR REPLACE MACRO mean_low(total, squares, n) AS total / n - margin_of_mean(total, squares, n);
CREATE OR REPLACE MACRO mean_high(total, squares, n) AS total / n + margin_of_mean(total, squares, n);

-- The same for a mean over n situations, of which one deal may have several. The sums are over deals: of a deal's
-- total, of its square, of its product with the deal's situations, and of the square of those.
CREATE OR REPLACE MACRO scatter_by_deal(total, squares, products, n, n_squares) AS
    greatest(0, squares - 2 * total / n * products + total / n * total / n * n_squares);
-- A small group may have missed a rare outcome. So it allows for one more, three deviations away, as they are in all the groups.
CREATE OR REPLACE MACRO margin_by_deal(scatter, n, deals, whole_variance) AS
    student_t(deals - 1) * sqrt(scatter * deals / (deals - 1) + 9 * whole_variance) / n;

-- The population of a built-in bot's version in this release.
CREATE OR REPLACE MACRO current_bot(name) AS
    coalesce({bot_labels}[list_position({bot_names}, name)], error('There is no bot ' || name));

-- The codes of the stored files. What stands in braces comes from the engine: see codes.py.
CREATE OR REPLACE MACRO code_at(codes, place) AS ascii(substr(codes, place + 1, 1)) - {CODE_ZERO};
CREATE OR REPLACE MACRO suit_of(card) AS card // {SUIT_SIZE};
CREATE OR REPLACE MACRO rank_of(card) AS card % {SUIT_SIZE};
CREATE OR REPLACE MACRO suit_name(suit) AS {suit_names}[nullif(suit, {NONE}) + 1];
CREATE OR REPLACE MACRO card_name(card) AS
    CASE WHEN card >= 0 THEN substr({SUITS}, suit_of(card) + 1, 1) || substr({RANKS}, rank_of(card) + 1, 1) END;
CREATE OR REPLACE MACRO part_name(part) AS {part_names}[part + 1];
CREATE OR REPLACE MACRO ending_name(ending) AS {ending_names}[ending + 1];
CREATE OR REPLACE MACRO of_seat(seat, first, second, third) AS
    CASE seat WHEN 0 THEN first WHEN 1 THEN second WHEN 2 THEN third END;

-- The player behind a name as it was written.
CREATE OR REPLACE MACRO known_as(name, spellings, people) AS coalesce(people[list_position(spellings, name)], name);

-- Such as `guest`, `Feri (vendég)` or UltiArena's `(guest)`.
CREATE OR REPLACE MACRO is_guest(name) AS regexp_matches(lower(name), '(^|[ (])(guest|vend[eé]g)($|[ )0-9])');
-- Either end may be null, for no limit. What has no date is in no season.
CREATE OR REPLACE MACRO is_between(day, first_day, last_day) AS
    (first_day IS NULL OR day >= first_day::DATE) AND (last_day IS NULL OR day <= last_day::DATE);

-- A hand is a mask with a bit for each card, and a holding is one suit of it.
CREATE OR REPLACE MACRO holding(hand, suit) AS (hand::BIGINT >> {SUIT_SIZE} * nullif(suit, {NONE})) & {WHOLE_SUIT};
CREATE OR REPLACE MACRO suit_cards(held, suit) AS replace(string_split({holdings_spelled}, ',')[held + 1], '?', suit);
CREATE OR REPLACE MACRO hand_cards(hand) AS nullif(concat_ws(' ', {held_suits}), '');
CREATE OR REPLACE MACRO count_trumps(hand, trump) AS bit_count(holding(hand, trump));
CREATE OR REPLACE MACRO count_top_trumps(hand, trump) AS bit_count(holding(hand, trump) & ({Held.ACE} | {Held.TEN}));
CREATE OR REPLACE MACRO holds_seven(hand, trump) AS holding(hand, trump) & {Held.SEVEN} > 0;
CREATE OR REPLACE MACRO count_side_aces(hand, trump) AS
    bit_count(hand::BIGINT & {ACES}) - coalesce(holding(hand, trump) >> {Rank.ACE}, 0);
CREATE OR REPLACE MACRO count_marriages(hand) AS
    bit_count(hand::BIGINT & (hand::BIGINT >> ({Rank.KING} - {Rank.OVER})) & {OVERS});
CREATE OR REPLACE MACRO count_voids(hand) AS
    (holding(hand, 0) = 0)::TINYINT + (holding(hand, 1) = 0)::TINYINT
    + (holding(hand, 2) = 0)::TINYINT + (holding(hand, 3) = 0)::TINYINT;

-- A betli gap is a card that is higher than its place in the safe holding 7 9 U K: a lone 8 is one.
CREATE OR REPLACE MACRO suit_gaps(held) AS code_at({gaps_of_all}, held)::TINYINT;
CREATE OR REPLACE MACRO count_gaps(hand) AS
    suit_gaps(holding(hand, 0)) + suit_gaps(holding(hand, 1)) + suit_gaps(holding(hand, 2)) + suit_gaps(holding(hand, 3));

CREATE OR REPLACE MACRO side_length(hand, trump, suit) AS
    CASE WHEN suit = trump THEN 0 ELSE bit_count(holding(hand, suit)) END;

-- A card's holes are the lower cards of its suit that the hand lacks. Of twelve cards, the worst two are put down.
CREATE OR REPLACE MACRO suit_holes(held) AS code_at({holes_of_all}, held);
CREATE OR REPLACE MACRO worst_holes(held) AS [code_at({holes_of_highest}, held), code_at({holes_of_next}, held)];
CREATE OR REPLACE MACRO count_holes(hand) AS (
    suit_holes(holding(hand, 0)) + suit_holes(holding(hand, 1))
    + suit_holes(holding(hand, 2)) + suit_holes(holding(hand, 3))
    - CASE WHEN bit_count(hand::BIGINT) = 12 THEN list_sum(list_sort(flatten([
        worst_holes(holding(hand, 0)), worst_holes(holding(hand, 1)),
        worst_holes(holding(hand, 2)), worst_holes(holding(hand, 3))
    ]))[7:8]) ELSE 0 END
)::TINYINT;
