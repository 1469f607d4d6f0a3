/* The library exports only the C interfaces that it implements, never C++ of its own. */
{ local: _Z*; __start_*; __stop_*; };
