#include "cli/command.hpp"

int main(int argc, char** argv) { return dmebench::run_program(argc, argv); }
