// Widens by the sign, as a call through a value does in another module.
int apply(int (*function)(signed char)) { return function(-56); }
