package parallel

import "iter"

// Ahead runs produce on another goroutine and yields the items that it fills, in
// order. There are only so many items, so each is filled again once the loop's
// body is done with it.
//
// Each call of next hands over the last item and returns another to fill, or nil
// if the loop has ended; then produce must return. A panic in produce is passed
// on to the loop, and produce never outlives it.
func Ahead[T any](items int, produce func(next func() *T)) iter.Seq[*T] {
	return func(yield func(*T) bool) {
		empty, full := make(chan *T, items), make(chan *T, items)
		for range items {
			empty <- new(T)
		}
		var group Group
		group.Go(func() {
			defer close(full)
			var item *T
			handOver := func() {
				if item != nil {
					full <- item
				}
			}
			produce(func() *T {
				handOver()
				item = <-empty
				return item
			})
			handOver()
		})
		defer func() {
			close(empty)
			for range empty {
			}
			for range full {
			}
			group.Wait()
			group.Forward()
		}()
		for item := range full {
			if !yield(item) {
				return
			}
			empty <- item
		}
	}
}
