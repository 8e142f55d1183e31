"""Score all 32 cards at once with SIMD. On most processors each trait costs one instruction."""

from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.registry import cpu_target

from ulti_core.kernel.jit import Ints
from ulti_core.kernel.native import native

_SCORE = ir.IntType(16)
_SCORES, _FLAGS = ir.VectorType(_SCORE, 32), ir.VectorType(ir.IntType(1), 32)
_CARD_BITS = 5


def best_scored(cards: int, traits: tuple[int, ...], weights: Ints) -> int:
    """The card with the best score, the highest on a tie. Each trait is a mask of the cards that get its weight."""
    raise TypeError("compiled code only")


def _best_scored(builder: Any, signature: Any, cards: Any, traits: Any, weights: Any) -> Any:
    def where(mask: Any, then: Any, otherwise: Any) -> Any:
        return builder.select(builder.bitcast(builder.trunc(mask, cgutils.int32_t), _FLAGS), then, otherwise)

    data = cgutils.create_struct_proxy(signature.args[2])(cpu_target.target_context, builder, weights).data
    scores = _SCORES(list(range(32)))
    for place, trait in enumerate(cgutils.unpack_tuple(builder, traits)):
        weight = builder.shl(builder.load(builder.gep(data, [cgutils.int32_t(place)])), _SCORE(_CARD_BITS))
        one = builder.insert_element(_SCORES(None), weight, cgutils.int32_t(0))
        every = builder.shuffle_vector(one, one, ir.VectorType(cgutils.int32_t, 32)(None))
        scores = where(trait, builder.add(scores, every), scores)
    most = cgutils.get_or_insert_function(
        builder.module, ir.FunctionType(_SCORE, [_SCORES]), "llvm.vector.reduce.smax.v32i16"
    )
    best = builder.call(most, [where(cards, scores, _SCORES([-(1 << 15)] * 32))])
    return builder.zext(builder.and_(best, _SCORE(31)), cards.type)


native(best_scored, lambda cards, traits, weights: types.int64, _best_scored)
