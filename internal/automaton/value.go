package automaton

import (
	"slices"

	"github.com/anygame-ggp/anygame/game"
)

// Type is a set if it has no Keys, and otherwise a map from Keys[0] to the type of the rest.
//
// Values is what a variable is declared to hold. RG lets it be given a symbol from any
// set that overlaps that one, so a pass must work out what it can really hold.
type Type struct {
	Keys   []*Set
	Values *Set
}

// Element returns the type of the entries of a map.
func (t Type) Element() Type { return Type{t.Keys[1:], t.Values} }

// Cells is the length of [Value.Cells] for t, or just over [MaxCells] if it is more.
func (t Type) Cells() int {
	cells := int64(1)
	for _, keys := range t.Keys {
		cells = min(cells*int64(len(keys.Members)+1), MaxCells+1)
	}
	return int(cells)
}

// AppendKeys appends the names of the keys that lead to a cell, with "_" for a default.
func (t Type) AppendKeys(dst []string, symbols *Symbols, cell int) []string {
	for ; len(t.Keys) > 0; t = t.Element() {
		each, name := t.Element().Cells(), "_"
		if members := t.Keys[0].Members; cell/each < len(members) {
			name = symbols.Name(members[cell/each])
		}
		dst, cell = append(dst, name), cell%each
	}
	return dst
}

// Value is a symbol or a map. The cells of a map are those of its entry for each key
// in order, and then those of its default, which is what any other symbol reads.
type Value struct {
	Type
	Cells []Symbol
}

// Filled returns a new value with sym in every cell.
func Filled(t Type, sym Symbol) Value { return Value{t, slices.Repeat([]Symbol{sym}, t.Cells())} }

// Entry returns entry number i of a map, or its default if i is the number of keys.
// It shares the cells of v, so it also serves to fill in a new value.
func (v Value) Entry(i int) Value {
	n := len(v.Cells) / (len(v.Keys[0].Members) + 1)
	return Value{v.Element(), v.Cells[i*n : (i+1)*n : (i+1)*n]}
}

// At returns the entry of a map for key.
func (v Value) At(key Symbol) Value { return v.Entry(v.Keys[0].Place(key)) }

// Default returns the entry of a map for the symbols that are not keys.
func (v Value) Default() Value { return v.Entry(len(v.Keys[0].Members)) }

// Set gives v the contents of from, which has as many levels. This is how maps are
// assigned: each key of v gets what from has for it, and the default is copied too.
func (v Value) Set(from Value) {
	if len(v.Keys) == 0 {
		v.Cells[0] = from.Cells[0]
		return
	}
	for i, key := range v.Keys[0].Members {
		v.Entry(i).Set(from.At(key))
	}
	v.Default().Set(from.Default())
}

// Equals reports whether two values with as many levels agree at every key of either.
func (v Value) Equals(other Value) bool {
	if len(v.Keys) == 0 {
		return v.Cells[0] == other.Cells[0]
	}
	differ := func(key Symbol) bool { return !v.At(key).Equals(other.At(key)) }
	return !slices.ContainsFunc(v.Keys[0].Members, differ) && !slices.ContainsFunc(other.Keys[0].Members, differ)
}

// Var is a variable with its first value, or a constant.
type Var struct {
	// Name is a hint for people, and shows in the facts of a state. Those of variables are distinct.
	Name string
	Value
	Const bool
	// Helper marks a variable that a translation or a pass made up.
	Helper bool
	Pos    game.Pos
}

// Expr is Symbol if Var is nil. Otherwise it is Var indexed by Keys, which are not maps.
// With fewer keys than Var has levels, it is a map.
type Expr struct {
	Var    *Var
	Keys   []Expr
	Symbol Symbol
}

// Literal returns the expression that is sym.
func Literal(sym Symbol) Expr { return Expr{Symbol: sym} }

// At returns the expression that is v indexed by keys.
func (v *Var) At(keys ...Expr) Expr { return Expr{Var: v, Keys: keys} }

// IsMap reports whether e is a map.
func (e Expr) IsMap() bool { return e.Var != nil && len(e.Keys) < len(e.Var.Keys) }

// Reads calls f with each constant and variable in e.
func (e Expr) Reads(f func(*Var)) {
	if e.Var != nil {
		f(e.Var)
	}
	for _, key := range e.Keys {
		key.Reads(f)
	}
}

// Mentions reports whether v occurs in e.
func (e Expr) Mentions(v *Var) (found bool) {
	e.Reads(func(read *Var) { found = found || read == v })
	return found
}

// Same reports whether two expressions are written alike.
func (e Expr) Same(other Expr) bool {
	return e.Var == other.Var && e.Symbol == other.Symbol && slices.EqualFunc(e.Keys, other.Keys, Expr.Same)
}

// Given returns e, which is not a map, when the one variable in it holds sym.
func (e Expr) Given(sym Symbol) Symbol {
	switch {
	case e.Var == nil:
		return e.Symbol
	case !e.Var.Const:
		return sym
	}
	value := e.Var.Value
	for _, key := range e.Keys {
		value = value.At(key.Given(sym))
	}
	return value.Cells[0]
}
