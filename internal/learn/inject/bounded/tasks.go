package bounded

import "iter"

// An asker returns the answers to some experiments. They last until its next call.
type asker func([]experiment) []int

// A task is a coroutine that pauses whenever it has experiments to ask, or with
// none to let the session poll.
type task struct {
	resume  func() ([]experiment, bool)
	stop    func()
	asked   int
	answers []int
}

// abandoned is the panic that unwinds a paused task when the run has failed.
type abandoned struct{}

// together runs some jobs in lock step, so that each reads like a sequential
// algorithm and yet their experiments go out in shared batches. Only one runs at
// a time, in a fixed order.
func (l *learner) together(jobs int, job func(i int, ask asker)) {
	var tasks []*task
	defer func() {
		l.pause = nil
		for _, t := range tasks {
			t.stop()
		}
	}()
	var batch []experiment
	var answers []int
	for started := 0; started < jobs || len(tasks) > 0; {
		batch = batch[:0]
		for i := 0; i < len(tasks) || started < jobs && i < maxTasks; {
			if i == len(tasks) {
				tasks = append(tasks, l.newTask(started, job))
				started++
			}
			if experiments := l.step(tasks[i]); experiments != nil {
				batch = append(batch, experiments...)
				i++
			} else {
				tasks = append(tasks[:i], tasks[i+1:]...)
			}
		}
		answers = l.AskAll(answers[:0], batch)
		rest := answers
		for _, t := range tasks {
			t.answers, rest = rest[:t.asked], rest[t.asked:]
		}
	}
}

func (l *learner) newTask(i int, job func(int, asker)) *task {
	t := new(task)
	t.resume, t.stop = iter.Pull(func(yield func([]experiment) bool) {
		defer func() {
			if p := recover(); p != nil && p != (abandoned{}) {
				panic(p)
			}
		}()
		var ask asker
		ask = func(experiments []experiment) []int {
			if !yield(experiments) {
				panic(abandoned{})
			}
			l.pause = ask
			return t.answers
		}
		l.pause = ask
		job(i, ask)
	})
	return t
}

// step runs a task until it has experiments to ask, or returns nil if it ends.
func (l *learner) step(t *task) []experiment {
	for {
		experiments, more := t.resume()
		l.pause = nil
		l.charge()
		t.asked = len(experiments)
		if t.asked > 0 || !more {
			return experiments
		}
	}
}

// spend counts work, in nanoseconds. The search for paths is exponential on some
// targets (AACR theorem 1). A task pauses to have its work charged, since progress
// must be reported on the caller's goroutine.
func (l *learner) spend(work int) {
	l.work += work
	switch {
	case l.work < workPerPoll:
	case l.pause != nil:
		l.pause(nil)
	default:
		l.charge()
	}
}

func (l *learner) charge() {
	l.Charge(int64(l.work), "lower FanIn, promise Reduced if that is true, or set FanIn to zero")
	l.work = 0
}
