; Page tables. An address space is a tree of four levels, and cr3 points to its root.
; Every space maps the kernel, with each address standing for itself.

PRESENT         equ     1
WRITABLE        equ     2
USER            equ     4               ; Without this bit, only kernel mode may touch the page.
LARGE           equ     0x80

        extern  kernel_start, kernel_end, entry_start, entry_end, program_end   ; from kernel.ld
        section .bss
        alignb  2 * PAGE
roots:  resb    MOST_TASKS * 2 * PAGE
pages:  resb    MOST_TASKS * 16 * PAGE  ; more than that many processes can use
        section .data
next_page:      dq      pages

%macro  map     4                       ; the root, the first address, the end, the first entry
        lea     rdi, [%1]
        mov     esi, %2
        mov     ecx, %3
        mov     edx, %4
        call    map_range
%endmacro

%macro  map_program 1
        map     %1, USER_START, program_end, USER_START + PRESENT + USER
        map     %1, CLOCK_PAGE, CLOCK_PAGE + PAGE, clock_page + PRESENT + USER
%endmacro

; void *new_address_space(long id)
        section .text
new_address_space:
        push    rbx
        imul    rbx, rdi, 2 * PAGE
        add     rbx, roots
        map     rbx, kernel_start, kernel_end, kernel_start + PRESENT + WRITABLE
        map_program rbx
%if ISOLATION
        map     rbx + PAGE, entry_start, entry_end, entry_start + PRESENT + WRITABLE
        map_program rbx + PAGE
%endif
        mov     rdi, rbx
        mov     esi, USER_DATA          ; the same address in every process, but never the same page
        call    map_fresh_page
        mov     rax, rbx
        pop     rbx
        ret

; void map_fresh_page(void *root, long address)
map_fresh_page:
        call    take_page
        lea     rdx, [rax + PRESENT + WRITABLE + USER]
        call    find_entry
        mov     [rax], rdx
%if ISOLATION
        add     rdi, PAGE
        call    find_entry
        mov     [rax], rdx
%endif
        ret

; void map_range(void *root, long address, long entry, long end)
map_range:
        mov     r10, rcx
.next:  call    find_entry
        mov     [rax], rdx
        add     rdx, PAGE
        add     rsi, PAGE
        cmp     rsi, r10
        jb      .next
        ret

; long *find_entry(void *root, long address)
; Walks down the tree as the CPU does, and adds any missing table. Destroys only rcx and r8.
find_entry:
        mov     rax, rdi
        mov     ecx, 39
.level: mov     r8, rsi
        shr     r8, cl
        and     r8, 511                 ; nine bits of the address choose an entry
        lea     r8, [rax + 8 * r8]
        sub     ecx, 9
        cmp     ecx, 12
        jb      .found
        test    byte [r8], PRESENT
        jnz     .down
        call    take_page
        or      rax, PRESENT | WRITABLE | USER  ; leaves it to the last level to forbid
        mov     [r8], rax
.down:  mov     rax, [r8]
        and     rax, -PAGE
        jmp     .level
.found: mov     rax, r8
        ret

; void *take_page(void)
take_page:
        mov     rax, [next_page]
        add     qword [next_page], PAGE
        ret

; bool user_may_read(long address, long length)
user_may_read:
        mov     rdx, rsi
        mov     rsi, rdi
        add     rdx, rdi
        jc      .no                     ; a length so large that the end wraps round
        cmp     rsi, USER_START
        jb      .no
        cmp     rdx, USER_END
        ja      .no
        mov     rdi, cr3
.next:  cmp     rsi, rdx
        jae     .yes
        call    find_entry
        test    byte [rax], USER
        jz      .no
        or      rsi, PAGE - 1
        inc     rsi
        jmp     .next
.yes:   mov     eax, 1
        ret
.no:    xor     eax, eax
        ret
