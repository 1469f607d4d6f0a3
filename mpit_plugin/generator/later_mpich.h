// Functions of MPICH 5 that an older mpi.h lacks, so that one library serves both. Its accessors of
// statuses and handles are left out: they take no time, and programs that find such a name defined
// stop using their own stand-in for it.
#include <mpi.h>

#ifdef MPICH_NUMVERSION
int MPI_Buffer_flush(void);
int MPI_Buffer_iflush(MPI_Request*);
int MPI_Comm_attach_buffer(MPI_Comm, void*, int);
int MPI_Comm_attach_buffer_c(MPI_Comm, void*, MPI_Count);
int MPI_Comm_detach_buffer(MPI_Comm, void*, int*);
int MPI_Comm_detach_buffer_c(MPI_Comm, void*, MPI_Count*);
int MPI_Comm_flush_buffer(MPI_Comm);
int MPI_Comm_iflush_buffer(MPI_Comm, MPI_Request*);
int MPI_Get_hw_resource_info(MPI_Info*);
int MPI_Remove_error_class(int);
int MPI_Remove_error_code(int);
int MPI_Remove_error_string(int);
int MPI_Request_get_status_all(int, MPI_Request*, int*, MPI_Status*);
int MPI_Request_get_status_any(int, MPI_Request*, int*, int*, MPI_Status*);
int MPI_Request_get_status_some(int, MPI_Request*, int*, int*, MPI_Status*);
int MPI_Session_attach_buffer(MPI_Session, void*, int);
int MPI_Session_attach_buffer_c(MPI_Session, void*, MPI_Count);
int MPI_Session_detach_buffer(MPI_Session, void*, int*);
int MPI_Session_detach_buffer_c(MPI_Session, void*, MPI_Count*);
int MPI_Session_flush_buffer(MPI_Session);
int MPI_Session_iflush_buffer(MPI_Session, MPI_Request*);
#endif
