SELECT fields[1] AS kind, fields[2] AS batch, try_cast(fields[3] AS BIGINT) AS amount,
    fields[4] AS rules, fields[5] AS population
FROM (SELECT string_split(line, chr(9)) AS fields FROM (SELECT unnest(string_split(content, chr(10))) AS line FROM {file}))
