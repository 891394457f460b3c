package memory

import "reflect"

// Of returns the bytes of one T, without what it points to.
func Of[T any]() int64 { return int64(reflect.TypeFor[T]().Size()) }

// OfSlice returns the bytes of the array behind s.
func OfSlice[T any](s []T) int64 { return int64(cap(s)) * Of[T]() }
