extern "C" int halve(int value) {
  if (value % 2)
    throw value;
  return value / 2;
}
