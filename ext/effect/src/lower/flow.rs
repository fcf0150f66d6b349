//! Statements. A branch computes both paths and selects; a jump sets its path aside to be joined at its target.

use super::maths::formula;
use super::types::Scalar;
use super::{DISCARDED, LOOP_TURNS, Lowering, OVERRUN, Path};
use crate::MAX_LOOP_TURNS;
use crate::error::{Outcome, Position, fault};
use crate::ir::{Op, Value};
use crate::syntax::tree::{Loop, Stmt, StmtKind};

const MAX_UNROLLED: usize = 1024;
/// A loop that pixels leave at different times is unrolled this far, and then run as a loop.
const MAX_UNROLLED_WITH_JUMPS: usize = 16;

#[derive(Default)]
pub struct Exits {
    pub returns: Vec<Path>,
    /// The breaks and the continues; `None` outside a loop.
    jumps: Option<[Vec<Path>; 2]>,
}

const BREAKS: usize = 0;
const CONTINUES: usize = 1;

impl<'s> Lowering<'_, 's> {
    pub(super) fn statement(&mut self, stmt: &Stmt<'s>) -> Outcome<()> {
        if self.path.reached == Value::ZERO {
            return Ok(());
        }
        self.nested(stmt.at, |lowering| lowering.statement_kind(stmt))
    }

    /// Whatever `lower` declares is gone when it returns.
    pub(super) fn scoped<T>(&mut self, lower: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        let (bindings, slots) = (self.bindings.len(), self.path.slots.len());
        let lowered = lower(self)?;
        self.bindings.truncate(bindings);
        self.path.slots.truncate(slots);
        Ok(lowered)
    }

    /// Lets the pixels that took `others` carry on from here.
    pub(super) fn join(&mut self, others: Vec<Path>) {
        for other in others.into_iter().filter(|other| other.reached != Value::ZERO) {
            let taken = if self.path.reached == Value::ZERO { Value::ONE } else { other.reached };
            self.merge(taken, &other);
            self.path.reached = self.ir.or(self.path.reached, other.reached);
        }
    }

    fn merge(&mut self, condition: Value, other: &Path) {
        for (own, &theirs) in self.path.slots.iter_mut().zip(&other.slots).filter(|(own, theirs)| own != theirs) {
            *own = self.ir.select(condition, theirs, *own);
        }
    }

    /// Splits off the pixels for which `condition` holds.
    fn fork(&mut self, condition: Value, at: Position) -> Outcome<Path> {
        self.charge(at, self.path.slots.len())?;
        let (reached, opposite) = (self.path.reached, self.ir.not(condition));
        self.path.reached = self.ir.and(reached, opposite);
        Ok(Path { slots: self.path.slots.clone(), reached: self.ir.and(reached, condition) })
    }

    fn jump(&mut self, target: usize, condition: Value, at: Position) -> Outcome<()> {
        let path = self.fork(condition, at)?;
        let Some(jumps) = &mut self.exits.jumps else { return fault(at, "expected a loop around this") };
        jumps[target].extend((path.reached != Value::ZERO).then_some(path));
        Ok(())
    }

    fn take_jumps(&mut self, target: usize) -> Vec<Path> {
        self.exits.jumps.as_mut().map(|jumps| std::mem::take(&mut jumps[target])).unwrap_or_default()
    }

    fn statement_kind(&mut self, &Stmt { at, ref kind }: &Stmt<'s>) -> Outcome<()> {
        match kind {
            StmtKind::Block(body) => self.scoped(|lowering| body.iter().try_for_each(|stmt| lowering.statement(stmt))),
            StmtKind::Declare(variables) => variables.iter().try_for_each(|variable| self.declare_local(variable)),
            StmtKind::Evaluate(expr) => self.expr(expr).map(drop),
            StmtKind::If(condition, branches) => {
                let condition = self.single_as(condition, Scalar::Bool)?;
                self.branch(condition, branches, at)
            }
            // As in Direct3D 9, a variable that `for` declares outlives the loop.
            StmtKind::Loop(parts) => {
                parts.start.iter().try_for_each(|start| self.statement(start)).and_then(|()| self.repeat(parts, at))
            }
            StmtKind::Break => self.jump(BREAKS, Value::ONE, at),
            StmtKind::Continue => self.jump(CONTINUES, Value::ONE, at),
            StmtKind::Discard => {
                self.require_pixel_shader("discard", at).map(|()| self.path.slots[DISCARDED] = Value::ONE)
            }
            StmtKind::Return(value) => {
                let (value, (ty, first)) = (
                    value.as_ref().map_or(Ok(super::types::Typed::VOID), |value| self.expr(value))?,
                    self.result.clone(),
                );
                let values = self.convert(value, &ty, at)?.values;
                self.path.slots[first..][..values.len()].copy_from_slice(&values);
                let path = self.fork(Value::ONE, at)?;
                self.exits.returns.push(path);
                Ok(())
            }
        }
    }

    fn branch(&mut self, condition: Value, branches: &[Stmt<'s>; 2], at: Position) -> Outcome<()> {
        let before = self.path.reached;
        let mut other = self.fork(condition, at)?;
        let mut jumped = false;
        for branch in branches {
            std::mem::swap(&mut self.path, &mut other);
            let reached = self.path.reached;
            self.scoped(|lowering| lowering.statement(branch))?;
            jumped |= self.path.reached != reached;
        }
        if jumped || before == Value::ZERO {
            self.join(vec![other]);
        } else {
            self.merge(condition, &other);
            self.path.reached = before;
        }
        Ok(())
    }

    fn repeat(&mut self, parts: &Loop<'s>, at: Position) -> Outcome<()> {
        let (outer_jumps, before, returns) =
            (self.exits.jumps.replace(Default::default()), self.path.reached, self.exits.returns.len());
        let mut rounds = 0;
        while self.path.reached != Value::ZERO {
            let narrowed = self.path.reached != before;
            if narrowed && (rounds >= MAX_UNROLLED_WITH_JUMPS || !self.has_known_condition(parts)?) {
                self.run_time_loop(parts, at)?;
                break;
            }
            if rounds > MAX_UNROLLED {
                return fault(at, format!("this loop runs more than {MAX_UNROLLED} times"));
            }
            self.round(parts, at)?;
            rounds += 1;
        }
        let breaks = self.take_jumps(BREAKS);
        self.join(breaks);
        self.exits.jumps = outer_jumps;
        if self.exits.returns.len() == returns {
            self.path.reached = before;
        }
        Ok(())
    }

    fn has_known_condition(&mut self, parts: &Loop<'s>) -> Outcome<bool> {
        let Some(condition) = &parts.condition else { return Ok(false) };
        let slots = self.path.slots.clone();
        let holds = self.single(condition)?;
        self.path.slots = slots;
        Ok(self.ir.constant(holds).is_some())
    }

    fn round(&mut self, parts: &Loop<'s>, at: Position) -> Outcome<()> {
        let test = |lowering: &mut Self| {
            let Some(condition) = &parts.condition else { return Ok(()) };
            let holds = lowering.single(condition)?;
            let fails = lowering.ir.not(holds);
            lowering.jump(BREAKS, fails, at)
        };
        if !parts.tests_last {
            test(self)?;
        }
        let (reached, exits) = (self.path.reached, self.exit_count());
        self.scoped(|lowering| lowering.statement(&parts.body))?;
        let continues = self.take_jumps(CONTINUES);
        self.join(continues);
        if self.exit_count() == exits {
            self.path.reached = reached;
        }
        if self.path.reached != Value::ZERO {
            parts.step.iter().try_for_each(|step| self.expr(step).map(drop))?;
        }
        if parts.tests_last { test(self) } else { Ok(()) }
    }

    fn exit_count(&self) -> usize {
        self.exits.returns.len() + self.exits.jumps.as_ref().map_or(0, |jumps| jumps[BREAKS].len())
    }

    /// Which slots a round changes shows only when it is lowered, so that is tried until the answer settles.
    fn run_time_loop(&mut self, parts: &Loop<'s>, at: Position) -> Outcome<()> {
        let outer_exits = std::mem::take(&mut self.exits);
        let outer_reached = self.enclosing_reached;
        let entry = self.path.clone();
        // A pixel that took another branch must stay out: with its values the loop may have no end.
        let enters = self.ir.and(outer_reached, entry.reached);
        let start = self.ir.instruction_count();
        let count = entry.slots.len();
        // Two more slots say whether a pixel is still looping, and whether it has returned.
        let first: Vec<Value> = entry.slots.iter().copied().chain([enters, Value::ZERO]).collect();
        let mut changing = vec![false; first.len()];
        changing[count] = true;
        let (head, next) = loop {
            let variable = |(&value, &changes): (&Value, &bool)| {
                if changes { self.ir.emit_in_place(Op::Variable, [value, Value::ZERO]) } else { value }
            };
            let head: Vec<Value> = first.iter().zip(&changing).map(variable).collect();
            self.ir.emit_in_place(Op::Loop, [Value::ZERO; 2]);
            let next = self.round_from(&head, parts, at)?;
            let missed: Vec<usize> =
                (0..head.len()).filter(|&slot| !changing[slot] && next[slot] != head[slot]).collect();
            if missed.is_empty() {
                break (head, next);
            }
            missed.into_iter().for_each(|slot| changing[slot] = true);
            self.ir.undo_since(start);
        };
        // All are copied before any is assigned, since one may be another's next value.
        let mut copy = |slot: usize| {
            let kept = self.ir.select(head[count], next[slot], head[slot]);
            [head[slot], self.ir.emit_in_place(Op::Copy, [kept, Value::ZERO])]
        };
        let assignments: Vec<_> = (0..head.len()).filter(|&slot| changing[slot]).map(&mut copy).collect();
        for assignment in assignments {
            self.ir.emit_in_place(Op::Assign, assignment);
        }
        // Computed anew, since the variables have just changed.
        self.ir.forget_since(start);
        let looping = head[count];
        let turns = head[LOOP_TURNS];
        let goes_on = formula!(self.ir, PlainMul(looping, Less(turns, [MAX_LOOP_TURNS as f32])));
        self.ir.emit_in_place(Op::Repeat, [goes_on, Value::ZERO]);
        self.ir.forget_since(start);
        self.exits = outer_exits;
        self.enclosing_reached = outer_reached;
        self.path = Path { slots: head[..count].to_vec(), reached: entry.reached };
        // This also notices a driver that has left the loop at a limit of its own.
        let was_wanted = self.ir.not(entry.slots[DISCARDED]);
        let overran = self.ir.and(looping, was_wanted);
        self.path.slots[OVERRUN] = self.ir.or(head[OVERRUN], overran);
        let returned = self.fork(head[count + 1], at)?;
        self.exits.returns.extend((returned.reached != Value::ZERO).then_some(returned));
        Ok(())
    }

    /// The slots after one round of a `run_time_loop`.
    fn round_from(&mut self, head: &[Value], parts: &Loop<'s>, at: Position) -> Outcome<Vec<Value>> {
        let (looping, returned) = (head.len() - 2, head.len() - 1);
        self.exits = Exits { returns: Vec::new(), jumps: Some(Default::default()) };
        self.path = Path { slots: head.to_vec(), reached: Value::ONE };
        self.enclosing_reached = head[looping];
        let turns = head[LOOP_TURNS];
        self.path.slots[LOOP_TURNS] = formula!(self.ir, Add(turns, 1.0));
        self.path.slots[looping] = Value::ZERO;
        self.round(parts, at)?;
        self.path.slots[looping] = Value::ONE;
        let mut leaving = std::mem::take(&mut self.exits.returns);
        leaving.iter_mut().for_each(|path| path.slots[returned] = Value::ONE);
        leaving.extend(self.take_jumps(BREAKS));
        self.join(leaving);
        Ok(self.path.slots.clone())
    }
}
