// Over TCP, MPICH 4.0 often hangs in MPI_Finalize once a rank has sent to another that sent nothing
// back, with or without a tool. A test of such a program preloads this; the connections then close
// with UCX's worker.
void* ucp_disconnect_nb(void* endpoint) {
  (void)endpoint;
  return 0;
}
