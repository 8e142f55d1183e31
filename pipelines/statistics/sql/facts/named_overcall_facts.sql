SELECT facts.*, lower.contract AS bid, higher.contract AS overcall
FROM {overcall_facts} AS facts
JOIN {rungs} AS lower ON lower.rules = facts.rules AND lower.code = lower_code
JOIN {rungs} AS higher ON higher.rules = facts.rules AND higher.code = higher_code
