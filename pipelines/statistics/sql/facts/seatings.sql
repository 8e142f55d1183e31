-- A row for each player at the table in each deal. Seat 3 is the dealer who sits out.
SELECT stored.*, {seat_columns}
FROM {stored} AS stored, range(4) AS seats(seat)
WHERE seat < 3 OR dealer IS NOT NULL
