"""Where kernels are lowered otherwise than Numba would. A user's own Numba code is not affected."""

import copy
import operator
from typing import Any

from numba.core import cgutils, types
from numba.core.cpu import CPUContext

from evenodds.engine.compiling import Kernel
from evenodds.engine.internals.checks import TracingConvention
from evenodds.engine.internals.pointers import WORD

DIVISIONS = (operator.floordiv, operator.ifloordiv)
REMAINDERS = (operator.mod, operator.imod)
WHOLE_NUMBERS = types.int64(types.int64, types.int64)


class KernelContext(CPUContext):
    @classmethod
    def of(cls, context: CPUContext, kernel: Kernel) -> "KernelContext":
        own = copy.copy(context)
        own.__class__ = cls
        own.kernel = kernel
        return own  # type: ignore[no-any-return]

    @property
    def call_conv(self) -> Any:
        return TracingConvention(self)

    def make_constant_array(self, builder: Any, kind: Any, array: Any) -> Any:
        """Numba would refer to a large table by its address, which is wrong in the next process."""
        return CPUContext.make_constant_array(
            self.subtarget(allow_dynamic_globals=False), builder, kind, array
        )

    def get_function(self, function: Any, signature: Any, _firstcall: bool = True) -> Any:
        usual = super().get_function(function, signature, _firstcall)
        operation = getattr(function, "typing_key", function)
        if operation not in (*DIVISIONS, *REMAINDERS) or signature != WHOLE_NUMBERS:
            return usual

        def divide(builder: Any, args: Any, loc: Any = None) -> Any:
            """For a positive divisor, flipping a negative number's bits rounds down in half the instructions."""
            (number, divisor), result = args, cgutils.alloca_once(builder, WORD)
            with builder.if_else(builder.icmp_signed(">", divisor, WORD(0)), likely=True) as (
                positive,
                other,
            ):
                with positive:
                    sign = builder.ashr(number, WORD(63))
                    quotient = builder.xor(builder.udiv(builder.xor(number, sign), divisor), sign)
                    left = builder.sub(number, builder.mul(quotient, divisor))
                    builder.store(quotient if operation in DIVISIONS else left, result)
                with other:
                    builder.store(usual(builder, args), result)
            return builder.load(result)

        return divide
