#include <map>
#include <string>
enum Token { tA, tB, tC, tD, tE, tF, tG, tH, tI, tJ, tK, tL, tM, tN, tO };
std::map<Token, std::string> names;
void fill() {
  names[tA] = "tA"; names[tB] = "tB"; names[tC] = "tC"; names[tD] = "tD"; names[tE] = "tE";
  names[tF] = "tF"; names[tG] = "tG"; names[tH] = "tH"; names[tI] = "tI"; names[tJ] = "tJ";
}
