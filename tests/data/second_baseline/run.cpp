#include "op.h"
void step(int), rest();
void run(Op op) {
  switch (op) {
    case Op::Neg: step(1); rest(); break;
    case Op::Abs: step(2); rest(); break;
    case Op::Exp: step(3); rest(); break;
    case Op::Log: step(4); rest(); break;
    default: break;
  }
}
void warm_up(Op op) {
  switch (op) {
    case Op::Exp: rest(); break;
    default: break;
  }
}
