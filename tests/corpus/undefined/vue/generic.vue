<script setup lang="ts" generic="Entry extends { id: number }">
interface Entrys {
  all: Entry[];
}
const { all } = defineProps<Entrys>();
const chosen = defineModel<Entry>({ default: all[0] });
</script>
