; `account` makes a closure that remembers its balance.
(fn account balance
  (fn withdraw amount
    (if (< balance amount)
      (raise "{} is more than the balance" amount)
      (- balance amount))))

(print ((account 100) 30))
(print (try ((account 100) 500) 0))
(print ((account 20) 21))
