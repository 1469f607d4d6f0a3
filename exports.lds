/* The library exports only the C interfaces that it implements, never C++ of its own. They have no
   version, but for the condition variables, of which glibc has two layouts on x86-64. */
GLIBC_2.2.5 { local: _Z*; __start_*; __stop_*; };
GLIBC_2.3.2 {} GLIBC_2.2.5;
