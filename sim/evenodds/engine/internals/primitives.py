"""The compiled forms of `engine.primitives`: the few operations that kernels cannot spell out."""

from collections.abc import Callable
from functools import cache
from typing import Any

from llvmlite import ir
from numba.core import cgutils, errors, types
from numba.core.typing import templates
from numba.core.typing.typeof import typeof_impl

from evenodds.engine import primitives
from evenodds.engine.internals.pointers import BYTE, WORD, Pointer, lowerings, numba_type, typings, widened
from evenodds.engine.slips import Slip

Emit = Callable[[Any, Any, Any, Any], Any]
ADDRESSES = types.UniTuple(types.int64, 5)


def _primitive(function: Any, returns: Any, *, on_records: bool = False) -> Callable[[Emit], Emit]:
    def register(emit: Emit) -> Emit:
        @typings.register_global(function)
        class Typing(templates.AbstractTemplate):
            def generic(self, args: Any, kws: Any) -> Any:
                if on_records and not isinstance(args[0], Pointer):
                    raise errors.TypingError(f"Cannot cast {args[0]} to a record: in `{function.__name__}`")
                return returns(*map(widened, args))

        lowerings.lower(function, types.VarArg(types.Any))(emit)
        return emit

    return register


@_primitive(primitives.require, types.none)
def _require(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    if hasattr(builder, "checks"):
        pairs = zip(args, signature.args, strict=True)
        slip, *numbers = (context.cast(builder, value, kind, types.int64) for value, kind in pairs)
        builder.checks.within(slip, "", *numbers)
    return context.get_dummy_value()


@_primitive(primitives.clear, types.none, on_records=True)
def _clear(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    cgutils.memset(builder, args[0], WORD(signature.args[0].size), 0)
    return context.get_dummy_value()


@_primitive(primitives.copy, types.none, on_records=True)
def _copy(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    (into, source) = signature.args
    if into != source:
        raise errors.TypingError(f"cannot copy {source} into {into}")
    cgutils.raw_memmove(builder, *args, WORD(into.size), 1)
    return context.get_dummy_value()


@_primitive(primitives.slide, types.none)
def _slide(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    items, stride = args[0], WORD(signature.args[0].stride)
    if hasattr(builder, "checks") and (length := signature.args[0].length):
        _, first, count, to = args
        with builder.if_then(builder.icmp_signed("!=", count, WORD(0))):
            for start in (first, to):
                end = builder.add(start, builder.sub(count, WORD(1)))
                builder.checks.within(Slip.INDEX, "", start, WORD(0), WORD(length - 1))
                builder.checks.within(Slip.INDEX, "", end, start, WORD(length - 1))
    first, size, to = (builder.mul(each, stride) for each in args[1:])
    cgutils.raw_memmove(builder, builder.gep(items, [to]), builder.gep(items, [first]), size, 1)
    return context.get_dummy_value()


@_primitive(primitives.words_in, types.int64)
def _words_in(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return WORD(signature.args[0].size // 8)


@_primitive(primitives.word_at, types.uint64)
def _word_at(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.load(builder.gep(builder.bitcast(args[0], WORD.as_pointer()), [args[1]]))


@_primitive(primitives.unsigned, types.uint64)
@_primitive(primitives.signed, types.int64)
def _same_bits(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return args[0]


@_primitive(primitives.count_bits, types.int64)
def _count_bits(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.ctpop(args[0])


@_primitive(primitives.lowest_bit, types.int64)
def _lowest_bit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.cttz(args[0], cgutils.false_bit)


def _addresses(builder: Any, signature: Any, args: Any) -> list[Any]:
    pairs = zip(signature.args, args, strict=True)
    return [builder.ptrtoint(value, WORD) if isinstance(kind, Pointer) else value for kind, value in pairs]


@_primitive(primitives.call_compiled, types.int64)
def _call_compiled(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    function, *records = _addresses(builder, signature, args)
    convention = context.call_conv
    target = builder.inttoptr(function, convention.get_function_type(types.int64, [ADDRESSES]).as_pointer())
    packed = cgutils.pack_array(builder, records)
    status, result = convention.call_function(builder, target, types.int64, [ADDRESSES], [packed])
    with cgutils.if_unlikely(builder, status.is_error):
        convention.return_status_propagate(builder, status)
    return result


@_primitive(primitives.call_python, types.int64)
def _call_python(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    function, *records = _addresses(builder, signature, args)
    return builder.call(
        builder.inttoptr(function, ir.FunctionType(WORD, [WORD] * len(records)).as_pointer()), records
    )


@typeof_impl.register(primitives.View)
def _typeof_view(view: primitives.View, _: Any) -> Any:
    return view_type(view)


@cache
def view_type(view: primitives.View) -> Any:
    class Typing(templates.AbstractTemplate):
        key = _view

        def generic(self, args: Any, kws: Any) -> Any:
            return numba_type(view.layout)(*args)

    return types.Function(Typing)


def _view() -> None:
    """The key under which every view is lowered."""


@lowerings.lower(_view, types.Any)
def _reinterpret(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    (given,), (memory,) = signature.args, args
    start = memory if isinstance(given, Pointer) else context.make_array(given)(context, builder, memory).data
    return builder.bitcast(start, BYTE.as_pointer())
