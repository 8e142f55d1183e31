"""House rules to play under."""

from ulti_core import load_rules
from ulti_core.rules.library import extend

HOUSE_RULES = extend(load_rules(), "ours", {"auction": {"opener_may_pass": True}, "kontra": {"ceiling": 16}})
