"""Lowers a kernel with a check before each operation that could go wrong in silence.

A failed check tells Python what and where, and so does each caller as the error passes through it.
"""

import math
import operator
from typing import Any

from llvmlite import ir as llvm
from numba.core import callconv, cgutils, compiler, errors, ir, lowering, typed_passes, types
from numba.core.compiler_machinery import register_pass

from evenodds.engine.fields import NARROW
from evenodds.engine.internals.pointers import BYTE, SCALARS, WORD, Pointer, RecordType, VecType
from evenodds.engine.internals.tracing import PASSING, REPORTER, site_of
from evenodds.engine.slips import Slip

LIMITS = {SCALARS[ctype]: limits for ctype, limits in NARROW.items()}
DIVISIONS = (operator.floordiv, operator.truediv, operator.mod)
LOGARITHMS = (math.log, math.log2, math.log10)
NUMBERS = (types.Integer, types.IntEnumMember, types.Boolean, types.Float)
UNMEASURED = 1 << 62  # in place of the length of one of the engine's own spans
LAST_BIT = 63


class TracingConvention(callconv.CPUCallConv):
    """Adds the line to errors that Numba's own code raises, and to those that pass through a call."""

    def return_user_exc(self, builder: Any, *args: Any, **named: Any) -> None:
        if hasattr(builder, "checks"):
            builder.checks.report(PASSING)
        super().return_user_exc(builder, *args, **named)

    def return_status_propagate(self, builder: Any, status: Any) -> None:
        if hasattr(builder, "checks"):
            builder.checks.report(PASSING)
        super().return_status_propagate(builder, status)


def _is_unset(value: Any) -> bool:
    return getattr(value, "op", None) == "null"


def _possibly_unset(blocks: dict[int, Any]) -> set[str]:
    """Where paths meet, Numba gives 0 to a variable that one of them has not assigned."""
    assignments = [each for block in blocks.values() for each in block.find_insts(ir.Assign)]
    copies = [(each.target.name, each.value.name) for each in assignments if isinstance(each.value, ir.Var)]
    found = {each.target.name for each in assignments if _is_unset(each.value)}
    while more := {target for target, source in copies if source in found} - found:
        found |= more
    return found


def _unversioned(name: str) -> str:
    """Numba numbers each assignment of a variable, as in `best.2`."""
    return name.partition(".")[0]


class CheckedLower(lowering.Lower):
    def report(self, slip: Any, field: str = "", *numbers: Any) -> None:
        shape = llvm.FunctionType(llvm.VoidType(), [BYTE.as_pointer(), *[WORD] * 4])
        reporter = cgutils.get_or_insert_function(self.module, shape, REPORTER)
        reporter.attributes.add("cold")
        reporter.attributes.add("nounwind")
        site = self.context.insert_const_string(
            self.module, site_of(self.context.kernel, self.loc.line, field)
        )
        words = [WORD(int(each)) if isinstance(each, int) else each for each in (slip, *numbers, 0, 0, 0)]
        self.builder.call(reporter, [site, *words[:4]])

    def refuse(self, wrong: Any, slip: Any, field: str = "", *numbers: Any) -> None:
        with cgutils.if_unlikely(self.builder, wrong):
            self.report(slip, field, *numbers)
            self.builder.ret(callconv.RETCODE_USEREXC)

    def within(self, slip: Any, field: str, value: Any, low: Any, high: Any) -> None:
        below, above = self.builder.icmp_signed("<", value, low), self.builder.icmp_signed(">", value, high)
        self.refuse(self.builder.or_(below, above), slip, field, value, low, high)

    def pre_lower(self) -> None:
        super().pre_lower()
        self.builder.checks = self
        self._assigned: dict[str, Any] = {
            name: cgutils.alloca_once_value(self.builder, cgutils.false_bit)
            for name in sorted(_possibly_unset(self.blocks))
        }

    def lower_inst(self, inst: Any) -> None:
        if isinstance(inst, ir.SetAttr) and isinstance(record := self.typeof(inst.target.name), RecordType):
            self._check_store(inst.value, record.members[inst.attr][1], inst.attr)
        elif isinstance(inst, ir.SetItem) and isinstance(vec := self.typeof(inst.target.name), VecType):
            self._check_index(inst.target, inst.index)
            self._check_store(inst.value, vec.item, self._name(inst.target))
        super().lower_inst(inst)

    def lower_getitem(self, resty: Any, expr: Any, value: Any, index: Any, signature: Any) -> Any:
        if isinstance(self.typeof(value.name), VecType):
            self._check_index(value, index)
        return super().lower_getitem(resty, expr, value, index, signature)

    def lower_binop(self, resty: Any, expr: Any, op: Any) -> Any:
        if op in DIVISIONS and isinstance(self.typeof(expr.rhs.name), NUMBERS):
            zero = self.builder.not_(self._as(expr.rhs, types.boolean))
            self.refuse(zero, Slip.DIVISION, self._name(expr.rhs))
        if op not in (operator.lshift, operator.rshift):
            return super().lower_binop(resty, expr, op)
        places = self._as(expr.rhs, types.int64)
        self.refuse(self.builder.icmp_signed("<", places, WORD(0)), Slip.NEGATIVE_SHIFT)
        too_far = self.builder.icmp_signed(">", places, WORD(LAST_BIT))
        if op is operator.lshift:
            self.refuse(too_far, Slip.LONG_SHIFT, "", places)
            return super().lower_binop(resty, expr, op)
        # Python shifts every bit out, where the processor would count the places modulo 64.
        kind, number = self.typeof(expr.lhs.name), self._as(expr.lhs, types.int64)
        sign = self.builder.ashr(number, WORD(LAST_BIT)) if getattr(kind, "signed", True) else WORD(0)
        emptied = self.context.cast(self.builder, sign, types.int64, resty)
        return self.builder.select(too_far, emptied, super().lower_binop(resty, expr, op))

    def lower_call(self, resty: Any, expr: Any) -> Any:
        called = self.typeof(expr.func.name)
        function = getattr(called, "typing_key", None)
        if function is math.sqrt or function in LOGARITHMS:
            number = self._as(expr.args[0], types.float64)
            wrong = self.builder.fcmp_ordered("<" if function is math.sqrt else "<=", number, number.type(0))
            self.refuse(wrong, Slip.DOMAIN)
        if isinstance(called, types.Dispatcher) and any(
            isinstance(self.typeof(each.name), Pointer) for each in expr.args
        ):
            raise errors.TypingError("a function that takes a record needs @kernel, not @njit.", self.loc)
        return super().lower_call(resty, expr)

    def lower_assign(self, kind: Any, inst: Any) -> Any:
        flag, value = self._assigned.get(inst.target.name), inst.value
        if flag is None:
            return super().lower_assign(kind, inst)
        if isinstance(value, ir.Var) and value.name in self._assigned:
            self.builder.store(self.builder.load(self._assigned[value.name]), flag)
            return self.context.cast(self.builder, super().loadvar(value.name), self.typeof(value.name), kind)
        result = super().lower_assign(kind, inst)
        self.builder.store(cgutils.false_bit if _is_unset(value) else cgutils.true_bit, flag)
        return result

    def storevar(self, value: Any, name: str, argidx: Any = None) -> None:
        assigned, self._assigned = self._assigned, {}  # Numba loads the old value, which is no read of ours
        super().storevar(value, name, argidx)
        self._assigned = assigned

    def loadvar(self, name: str) -> Any:
        if name in self._assigned:
            self.refuse(
                self.builder.not_(self.builder.load(self._assigned[name])), Slip.UNSET, _unversioned(name)
            )
        return super().loadvar(name)

    def _as(self, variable: Any, kind: Any) -> Any:
        return self.context.cast(self.builder, self.loadvar(variable.name), self.typeof(variable.name), kind)

    def _name(self, variable: Any) -> str:
        """The field, variable or constant that the source names."""
        if (name := _unversioned(variable.name)).isidentifier():
            return name
        made, *others = self.func_ir._definitions.get(variable.name) or [None]
        operation = None if others else getattr(made, "op", None)
        if operation == "getattr":
            return str(made.attr)
        if operation == "getitem":
            return self._name(made.value)
        if others or not isinstance(made, ir.Var | ir.Global | ir.FreeVar):
            return ""
        return self._name(made) if isinstance(made, ir.Var) else str(made.name)

    def _check_index(self, items: Any, index: Any) -> None:
        vec, builder = self.typeof(items.name), self.builder
        length = WORD(UNMEASURED if vec.length is None else vec.length)
        if vec.measured:
            start = builder.bitcast(self.loadvar(items.name), WORD.as_pointer())
            none = cgutils.alloca_once_value(builder, WORD(0))
            length = builder.load(
                builder.select(cgutils.is_null(builder, start), none, builder.gep(start, [WORD(-1)]))
            )
        at = self._as(index, types.int64)
        outside = builder.icmp_unsigned(">=", at, length)
        self.refuse(outside, Slip.INDEX, self._name(items), at, 0, builder.sub(length, WORD(1)))

    def _check_store(self, value: Any, kind: Any, field: str) -> None:
        if isinstance(kind, types.Integer) and isinstance(self.typeof(value.name), types.Float):
            given = self._as(value, types.float64)
            whole = self.builder.call(self.module.declare_intrinsic("llvm.trunc", [given.type]), [given])
            rest = self.builder.fsub(given, whole)
            self.refuse(self.builder.fcmp_unordered("!=", rest, given.type(0)), Slip.FRACTION, field)
        if kind in LIMITS:
            self.within(Slip.TOO_LARGE, field, self._as(value, types.int64), *map(WORD, LIMITS[kind]))


@register_pass(mutates_CFG=True, analysis_only=False)
class CheckedLowering(typed_passes.BaseNativeLowering):
    _name = "evenodds_checked_lowering"
    lowering_class = CheckedLower


class CheckedCompiler(compiler.CompilerBase):
    def define_pipelines(self) -> list[Any]:
        passes = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.passes = [
            (CheckedLowering if each is typed_passes.NativeLowering else each, about)
            for each, about in passes.passes
        ]
        passes.finalize()
        return [passes]
