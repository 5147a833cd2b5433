enum class Op {
  Neg,
  Abs,
  Exp,
  Log,
};
