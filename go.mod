module github.com/querylearn/querylearn

go 1.26.0

require (
	github.com/go-air/gini v1.0.4
	github.com/google/go-cmp v0.7.0
	golang.org/x/exp v0.0.0-20261009195045-ca0d7ba23607
	golang.org/x/sys v0.43.0
	golang.org/x/text v0.37.0
	gonum.org/v1/gonum v0.18.0
)
