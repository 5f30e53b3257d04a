import { useMutation } from '@tanstack/react-query';
import { Check, Copy } from 'lucide-react';
import { Button } from './Button.tsx';

export function CopyButton({ text }: { text: string }) {
  const { mutate, isSuccess, isError } = useMutation({
    mutationFn: () => navigator.clipboard.writeText(text),
  });
  return (
    <Button icon={isSuccess ? Check : Copy} onClick={() => mutate()} aria-live="polite">
      {isError ? 'Copy it by hand' : isSuccess ? 'Copied' : 'Copy'}
    </Button>
  );
}
