#ifdef HAVE_STRLEN
int length0 = 1;
#endif
#ifdef HAVE_STRLEN
int length1 = 1;
#endif
#ifdef HAVE_STRLEN
int length2 = 1;
#endif
#ifdef HAVE_STRLEN
int length3 = 1;
#endif
#ifdef HAVE_STRNLEN
int bounded = 1;
#endif
