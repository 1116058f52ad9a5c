"""Strip: remove what does not affect the results.

Strategy: collect the debug instructions, the chosen sets with everything non-semantic that refers to them, and the
strings and constants that only those use. Erase them in one go, and then the extensions that they alone needed.

Assumptions: a non-semantic instruction is used only by others of its kind. Where something else may use one, its whole
set stays, with a note.
"""

from collections.abc import Iterator, Sequence

import attrs

from spvmod import Decoration, ExtendedInstruction, Instruction, Module, Note, Op, Section, UsageError
from spvmod.grammar.syntax import set_family
from spvmod.ir.debug_info import is_debug_set

_DEBUG = (Op.Source, Op.SourceContinued, Op.SourceExtension, Op.ModuleProcessed, Op.Line, Op.NoLine)
_HLSL_DECORATIONS = (Decoration.UserTypeGOOGLE, Decoration.UserSemantic, Decoration.CounterBuffer)
_STRING_FORMS = (Op.DecorateString, Op.MemberDecorateString)


def _names(names: str | Sequence[str]) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(names)


@attrs.frozen
class Strip:
    """Remove debug information; on request also the HLSL reflection decorations, or non-semantic sets by name.

    Printf calls and clspv's reflection stay, with their strings, unless their sets are named.
    """

    debug: bool = attrs.field(default=True, metadata={"help": "names, source text, lines and the debug-info sets"})
    keep_names: bool = attrs.field(default=False, metadata={"help": "leave OpName and OpMemberName, for reflection"})
    reflection: bool = attrs.field(
        default=False, metadata={"help": "UserTypeGOOGLE, UserSemantic and CounterBuffer, with their extensions"}
    )
    sets: Sequence[str] = attrs.field(
        default=(), converter=_names, metadata={"help": "non-semantic sets, such as DebugPrintf or ClspvReflection"}
    )

    def __call__(self, module: Module) -> list[Note]:
        notes: list[Note] = []
        imports = list(self._imports(module, notes))
        doomed = dict.fromkeys(item for each in imports for item in _with_dependents(each, notes))
        if self.debug:
            names = () if self.keep_names else (Op.Name, Op.MemberName)
            doomed.update(dict.fromkeys(module.instructions(*_DEBUG, *names)))
        if self.reflection:
            decorations = [item for item in module.section(Section.ANNOTATIONS) if item.has_operand("decoration")]
            doomed.update(dict.fromkeys(item for item in decorations if item.decoration in _HLSL_DECORATIONS))
        # Debug-info sets spell every line number and name as a constant or string of its own.
        for item in module.instructions(Op.String, Op.Constant):
            is_candidate = item.uses or (self.debug and item.opcode == Op.String)
            if is_candidate and all(user in doomed for user in item.uses) and not item.decorations:
                doomed[item] = None
        module.erase(*doomed)
        needless = set(self._needless_extensions(module, imports))
        module.erase(*(item for item in module.section(Section.EXTENSIONS) if item.name in needless))
        return notes

    def _imports(self, module: Module, notes: list[Note]) -> Iterator[Instruction]:
        imported = {item: item.get_operand("name") for item in module.section(Section.IMPORTS)}
        if self.debug:
            yield from (item for item, name in imported.items() if is_debug_set(name))
        for wanted in self.sets:
            spellings = (wanted, f"NonSemantic.{wanted}")
            found = [item for item, name in imported.items() if name in spellings or set_family(name) in spellings]
            if not found:  # no error, so that one command serves a folder of modules
                notes.append(Note(f"there is no set {wanted!r} to strip; the module has {list(imported.values())}"))
            for item in found:
                if not (imported[item].startswith("NonSemantic.") or is_debug_set(imported[item])):
                    raise UsageError(f"{imported[item]!r} is part of what the module computes, and cannot be stripped")
                yield item

    def _needless_extensions(self, module: Module, imports: list[Instruction]) -> Iterator[str]:
        if imports and not any(str(item.name).startswith("NonSemantic.") for item in module.section(Section.IMPORTS)):
            yield "SPV_KHR_non_semantic_info"
        if imports and not module.instructions(Op.ExtInstWithForwardRefsKHR):
            yield "SPV_KHR_relaxed_extended_instruction"
        if self.reflection:
            yield "SPV_GOOGLE_user_type"
            forms = (*_STRING_FORMS, Op.DecorateId) if module.version < (1, 2) else _STRING_FORMS
            if module.version >= (1, 4) or not module.instructions(*forms):
                yield from ("SPV_GOOGLE_hlsl_functionality1", "SPV_GOOGLE_decorate_string")


def _with_dependents(imported: Instruction, notes: list[Note]) -> list[Instruction]:
    """A set, its instructions, and the non-semantic ones that refer to those. Nothing, if anything else may."""
    found, seen, others = [imported], {imported}, []
    for item in found:
        for user in item.uses:
            if user in seen:
                continue
            if not (isinstance(user, ExtendedInstruction) and (item is imported or user.is_non_semantic)):
                notes.append(Note(f"{imported.name!r} stays, since {user!r} may use {item!r}", user))
                return []
            seen.add(user)
            found.append(user)
            others += [] if item is imported or is_debug_set(user.set_name) else [user]
    notes += [Note(f"{user!r} went too, since it refers to {imported.name!r}") for user in others]
    return found
