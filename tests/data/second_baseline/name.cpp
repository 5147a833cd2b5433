#include "op.h"
const char* name(Op op) {
  switch (op) {
    case Op::Neg: return "Neg";
    case Op::Abs: return "Abs";
    case Op::Exp: return "Exp";
    default: return "?";
  }
}
