<!-- @component What is attached to a draft. -->
<script lang="ts">
  import X from '@lucide/svelte/icons/x'
  import { size } from '../format.ts'
  import type { Uploaded } from '../gateway.ts'
  import type { Uploads } from './uploads.svelte.ts'

  const { files, uploads }: { files: Uploaded[]; uploads: Uploads } = $props()
</script>

{#snippet cross(name: string, onclick: () => void)}
  <button class="button quiet icon" type="button" aria-label="Remove {name}" {onclick}>
    <X size={16} />
  </button>
{/snippet}

<ul class="cluster" aria-label="Attachments">
  {#each files as file (file.id)}
    <li>
      <span class="one-line">{file.name}</span><span class="note">{size(file.bytes)}</span>
      {@render cross(file.name, () => uploads.remove(file))}
    </li>
  {/each}
  {#each uploads.all as upload (upload)}
    {const { name } = upload.file}
    <li class={{ failed: upload.error }}>
      {#if upload.error}
        <p role="alert"><strong>{name}</strong> was not attached. {upload.error}</p>
        {#if upload.request.readyState}
          <button class="button quiet" type="button" onclick={() => uploads.start(upload)}>
            Try again
          </button>
        {/if}
      {:else}
        <span class="one-line">{name}</span>
        <progress value={upload.progress} aria-label="Upload of {name}"></progress>
      {/if}
      {@render cross(name, () => uploads.cancel(upload))}
    </li>
  {/each}
</ul>

<style>
  ul {
    gap: 0.375rem;
    max-height: 22dvh;
    padding: 0.125rem;
    overflow-y: auto;
  }

  li {
    --target: 2.125rem;
    display: flex;
    align-items: center;
    gap: 0.5rem;
    max-width: 100%;
    padding-left: 0.7rem;
    border-radius: var(--radius);
    background: var(--sunken);
    font-size: 0.875rem;
  }

  .note,
  button {
    flex: none;
  }

  progress {
    flex: none;
    width: 4rem;
    accent-color: var(--accent);
  }

  .failed {
    background: var(--danger-soft);
    color: var(--danger);
  }

  p {
    padding-block: 0.35rem;
    line-height: 1.3;
  }
</style>
